"""The widgets that the app's pages are made of."""
