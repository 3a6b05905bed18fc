"""report.html: one file with every sound, chart, style and script inside it."""
