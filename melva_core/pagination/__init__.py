"""How a listing goes on: by a link to its next page, or by a control that loads more of it."""
