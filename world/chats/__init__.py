"""Reading a chat as people paste it, for the chat importer and for a character made from one."""
