// Official clients, over streamable HTTP, to both examples.

import assert from "node:assert/strict";
import { test } from "node:test";

import { python } from "./clients/python.js";
import { typescriptV1, typescriptV2 } from "./clients/typescript.js";
import { roundRobin, started } from "./servers.js";
import { type Json, type Session, envelopeOf, inSession, outputOf } from "./session.js";

const CLIENTS = [
  typescriptV1,
  typescriptV2("legacy"),
  typescriptV2("modern"),
  python("legacy"),
  python("modern"),
];
const READS = ["listTickets", "getTicket", "summariseQueue"];

async function worksTickets(session: Session): Promise<void> {
  assert.equal((await session.toolNames()).length, 5);
  for (const assignee of [7, "desk@example.com", null]) {
    const ticket = outputOf(await session.call("assignTicket", { id: 1, assignee }));
    assert.equal(ticket.assignee, assignee);
    assert.ok(!("internalNote" in ticket));
  }
  const labels = { priority: "high" };
  assert.deepEqual(outputOf(await session.call("labelTicket", { id: 1, labels })).labels, labels);
  assert.equal(outputOf(await session.call("listTickets", {})).count, 1);
  assert.equal(outputOf(await session.call("summariseQueue", {})).total, 1);
  assert.equal(envelopeOf(await session.call("getTicket", { id: 2 })).error, "not_found");
  assert.equal(envelopeOf(await session.call("assignTicket", { id: 1 })).error, "invalid_input");
}

async function administers(session: Session): Promise<void> {
  const tools = await session.toolNames();
  assert.ok(tools.includes("list_model_search_rankers") && !tools.includes("aggregateUsers"));
  const { rankers } = outputOf(await session.call("list_model_search_rankers", {}));
  assert.equal((rankers as Json[])[0]?.ready, true);
  const flag = outputOf(await session.call("getFeatureFlag", { flagKey: "feedback.mcp.enabled" }));
  assert.equal((flag.item as Json).defaultValue, "false");
  const { resourceTemplates } = await session.ask("resources/templates/list", undefined);
  const uri = resourceTemplates[0]?.uriTemplate
    .replace("{assetId}", "cube")
    .replace("{version}", "1");
  const { contents } = await session.ask("resources/read", { uri: uri ?? "" });
  assert.equal((JSON.parse(contents[0]?.text ?? "") as Json).assetId, "cube");
}

for (const client of CLIENTS) {
  void test(`${client.name}: the help desk, as an agent and as a reader`, async (context) => {
    const url = `${await started(context, "helpdesk")}/mcp`;
    await inSession(client, { url, token: "agent" }, worksTickets);
    await inSession(client, { url, token: "reader" }, async (session) => {
      assert.deepEqual(await session.toolNames(), READS);
    });
  });

  void test(`${client.name}: the example host's tools and resource`, async (context) => {
    const url = `${await started(context, "example-host")}/api/mcp`;
    await inSession(client, { url, token: "owner-a" }, administers);
  });

  void test(`${client.name}: two replicas serve one client in turn`, async (context) => {
    const replicas = await Promise.all([1, 2].map(() => started(context, "helpdesk")));
    const { origin, visited } = await roundRobin(context, replicas);
    await inSession(client, { url: `${origin}/mcp`, token: "agent" }, worksTickets);
    assert.deepEqual(new Set(visited), new Set([0, 1]));
  });
}
