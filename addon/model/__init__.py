"""The values that flow through Byplay. Seconds and metres; nothing here imports the rest."""
