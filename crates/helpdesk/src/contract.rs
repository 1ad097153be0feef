//! The whole contract.

use mcp_admin_contracts::api::*;

use crate::types::*;

pub(crate) const READ_SCOPE: Scope = Scope::new("tickets:read");
pub(crate) const WRITE_SCOPE: Scope = Scope::new("tickets:write");

static HELPDESK: Spec = Spec::new("helpdesk", "1.0.0").in_locale("en-US");
static READ: Access = Access::read_only(&[READ_SCOPE], &[], &[]);
static WRITE: Access = Access::mutation(&[WRITE_SCOPE], &[], &[]);

operations! {
    fn all();
    ListTickets -> Vec<Ticket> = define("listTickets", &READ).route(Route::get("/tickets"));
    GetTicket -> Ticket = define("getTicket", &READ).route(Route::get("/tickets/{id}"));
    AssignTicket -> Ticket = define("assignTicket", &WRITE).route(Route::post("/tickets/{id}/assignee")).idempotent();
    LabelTicket -> Ticket = define("labelTicket", &WRITE).route(Route::put("/tickets/{id}/labels")).idempotent();
    SummariseQueue -> Summary = define("summariseQueue", &READ);
}

pub(crate) fn api() -> Result<Api, BuildError> {
    let texts = Api::builder(&HELPDESK).texts(include_str!("../i18n/en-US.ftl"));
    let texts = texts.translation("de", include_str!("../i18n/de.ftl"));
    texts.add_all(all()).build()
}
