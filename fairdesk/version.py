"""Apart from the package's top, which offers the Python call and so stands above every layer."""

__version__ = "0.2.0"
