"""Results as text, JSON, HTML, PDF, CSV, LaTeX and figures."""
