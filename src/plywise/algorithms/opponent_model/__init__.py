"""The best expected result against opponents who make mistakes."""
