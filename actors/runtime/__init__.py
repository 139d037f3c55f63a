"""An awake NPC: its mailbox, and which rule gets which message.
Only this room may call on all the others."""
