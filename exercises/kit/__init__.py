"""What several exercises share: data for cases, quick fits, common mistakes and plots."""
