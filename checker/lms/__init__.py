"""Rosters, downloads and gradebooks, with a module for each learning management system."""
