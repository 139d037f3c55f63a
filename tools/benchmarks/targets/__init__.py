"""The speed targets, measured on a real server beside their floors."""
