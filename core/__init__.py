"""Studies, panels and their statistics. No Streamlit, no torch, and no network but `download`."""
