"""The one way from a file to a Report, and the audit."""
