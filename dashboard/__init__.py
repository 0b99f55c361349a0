"""The browser dashboard. Start it with `panel serve dashboard` or `sdt serve`."""
