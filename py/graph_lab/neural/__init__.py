"""Plain neural networks on points in the plane."""
