"""An event's way in, from its check to the mailboxes,
and looking back at events, talk and the spread of news."""
