"""What leaves the dashboard: the HTML report and the tables for download."""
