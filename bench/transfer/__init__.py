"""How well a dataset's frames teach a small network to find people and vehicles in real ones."""
import os

# Before the libraries load, so that figures repeat exactly.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
