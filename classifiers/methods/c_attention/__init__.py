"""The C-Attention network of Wang et al. (2021), and the classifiers that it was set against."""
