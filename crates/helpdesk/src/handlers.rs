//! What the operations do, in memory.

use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use contract_host::{Call, Host, Refusal};

use crate::types::*;

pub(crate) struct Desk(Mutex<Vec<Ticket>>);

pub(crate) fn all(host: Host<Desk>) -> Host<Desk> {
    host.handle(list_tickets)
        .handle(get_ticket)
        .handle(assign_ticket)
        .handle(label_ticket)
        .handle(summarise_queue)
}

impl Desk {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(vec![Ticket {
            id: 1,
            subject: "The printer on the second floor jams".to_owned(),
            assignee: None,
            labels: BTreeMap::new(),
            internal_note: "Out of warranty.".to_owned(),
        }]))
    }

    fn tickets(&self) -> MutexGuard<'_, Vec<Ticket>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn after(&self, id: u64, change: impl FnOnce(&mut Ticket)) -> Result<Ticket, Refusal> {
        let mut tickets = self.tickets();
        let ticket = tickets.iter_mut().find(|it| it.id == id);
        let ticket = ticket.ok_or_else(|| Refusal::not_found("there is no such ticket"))?;
        change(ticket);
        Ok(ticket.clone())
    }
}

async fn list_tickets(call: Call<Desk>, input: ListTickets) -> Result<Vec<Ticket>, Refusal> {
    let mut tickets = call.state().tickets().clone();
    tickets.retain(|it| input.assigned != Some(it.assignee.is_none()));
    Ok(tickets)
}

async fn get_ticket(call: Call<Desk>, input: GetTicket) -> Result<Ticket, Refusal> {
    call.state().after(input.id, |_| {})
}

async fn assign_ticket(call: Call<Desk>, input: AssignTicket) -> Result<Ticket, Refusal> {
    let assignee = match input.assignee {
        Assignee::Person(person) => Some(person),
        Assignee::Nobody => None,
    };
    call.state().after(input.id, |it| it.assignee = assignee)
}

async fn label_ticket(call: Call<Desk>, input: LabelTicket) -> Result<Ticket, Refusal> {
    call.state().after(input.id, |it| it.labels = input.labels)
}

async fn summarise_queue(call: Call<Desk>, _: SummariseQueue) -> Result<Summary, Refusal> {
    let tickets = call.state().tickets();
    Ok(Summary {
        total: tickets.len(),
        unassigned: tickets.iter().filter(|it| it.assignee.is_none()).count(),
    })
}
