"""The code behind ./millrace. It uses the standard library alone."""
