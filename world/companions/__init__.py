"""The world's side of companions: their requests, their pages
and the workers that write diaries and stories."""
