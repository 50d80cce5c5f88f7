"""The overview as one HTML file. `page/` holds what runs in the browser."""
