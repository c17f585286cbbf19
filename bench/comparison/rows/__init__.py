"""One module for each subject in the table. A row is a function that yields its lines as they are measured."""
