"""The closed test and all that it needs: evidence, ranking, calibration and the methods."""
