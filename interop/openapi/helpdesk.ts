// Compiles only if the types generated from the help desk's OpenAPI say what its structs do.

import type { operations } from "../build/helpdesk-api.js";

type Body<Name extends "assignTicket" | "labelTicket"> =
  operations[Name]["requestBody"]["content"]["application/json"];
type Tickets = operations["listTickets"]["responses"][200]["content"]["application/json"];

export const assignments: Body<"assignTicket">[] = [
  { assignee: 7 },
  { assignee: "desk@example.com" },
  { assignee: null },
];

export const labels: Body<"labelTicket"> = { labels: { priority: "high" } };

export const tickets: Tickets = [{ id: 1, subject: "Printer", assignee: null, labels: {} }];

// @ts-expect-error To unassign, null must be given.
export const forgotten: Body<"assignTicket"> = {};

// @ts-expect-error A label's value is text.
export const numbered: Body<"labelTicket"> = { labels: { priority: 1 } };

// @ts-expect-error An id is a number.
export const named: operations["getTicket"]["parameters"]["path"] = { id: "one" };

// @ts-expect-error The internal note is never serialised.
export type Note = Tickets[number]["internalNote"];
