"""What a visitor is working on, and how long it is kept. Nothing here knows of Streamlit."""
