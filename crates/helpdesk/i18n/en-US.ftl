helpdesk-manifest-description = Read, assign and label the tickets of a help desk.

helpdesk-action-listTickets-description = List the tickets, oldest first. For counts alone, use summariseQueue.
helpdesk-action-getTicket-description = Read one ticket by its number.
helpdesk-action-assignTicket-description = Give a ticket to a member of staff, in place of whoever has it, or unassign it. Returns the ticket.
helpdesk-action-labelTicket-description = Replace all the labels of a ticket. To add one, read the ticket first and send its labels with the new one.

helpdesk-action-summariseQueue-title = Summarize the queue
helpdesk-action-summariseQueue-description = Count the tickets, and those that nobody works on.
