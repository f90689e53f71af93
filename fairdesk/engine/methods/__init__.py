"""One package a method. Each exports `STAGES`, and `audit/catalogue.py` lists them."""
