"""The local web page of `plywise serve`."""
