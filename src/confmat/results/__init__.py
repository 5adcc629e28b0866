"""A file for each kind of result: its public class, default metrics, findings and JSON. `kinds.py` lists them."""
