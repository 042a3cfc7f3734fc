"""Graph Learning Lab: machine learning on graphs, in NumPy, for the browser and the shell."""
