"""The typed views of the schema `data`."""
