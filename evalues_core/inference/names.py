"""The calibrators that can be chosen by name. `evalues --help` lists them without loading NumPy."""

# Each is the function NAME_calibrator in calibration.py.
CALIBRATOR_WORDS = {
    "gaussian": "the Gaussian calibrator (δ = 4)",
    "power": "the power calibrator (κ = 1/2)",
    "integrated": "the integrated calibrator",
}
