"""Groups of widgets that edit the store."""
