"""Every feature through every interface, to find the one that costs most."""
