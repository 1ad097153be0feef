// Official clients, through `pulse-mcp --registry admin`, to the example host.

import assert from "node:assert/strict";
import { test } from "node:test";

import { strictlyListed } from "./clients/inspector.js";
import { python } from "./clients/python.js";
import { typescriptV1, typescriptV2 } from "./clients/typescript.js";
import { started } from "./servers.js";
import {
  type Client,
  type Json,
  type Launch,
  type Session,
  envelopeOf,
  inSession,
  located,
  outputOf,
} from "./session.js";

const CLIENTS = [typescriptV1, typescriptV2("modern"), python("modern")];
const FEEDBACK = { flagKey: "feedback.mcp.enabled" };

function launch(origin: string, token: string): Launch {
  return {
    command: located("INTEROP_BINARIES", "pulse-mcp"),
    args: ["--registry", "admin", "--base-url", origin],
    env: { MCP_ADMIN_TOKEN: token },
  };
}

/** Runs `scenario` as the caller with `token`, once the client has listed that caller's tools. */
type As = <T>(
  token: string,
  scenario: (session: Session, tools: string[]) => Promise<T> | T,
) => Promise<T>;

function callers(client: Client, origin: string): As {
  return (token, scenario) =>
    inSession(client, launch(origin, token), async (session) =>
      scenario(session, await session.toolNames()),
    );
}

async function balance(session: Session): Promise<unknown> {
  const { wallet } = outputOf(await session.call("getUserTokenWallet", { accountId: "account-1" }));
  return (wallet as Json).availableTokenSubunits;
}

async function creditNeedsTwoOwners(as: As): Promise<void> {
  const approval = await as("owner-a", async (session) => {
    const proposed = await session.call("proposeTokenCredit", {
      targetAccountId: "account-1",
      targetWalletKind: "personal",
      amountTokenSubunits: "9007199254740993",
      reasonCode: "goodwill",
      ticketReference: "T-1",
      idempotencyKey: "propose-1",
    });
    const proposal = outputOf(proposed).adjustment as Json;
    assert.equal(proposal.status, "pending");
    const approval = {
      adjustmentId: proposal.adjustmentId,
      expectedPreviewHash: proposal.previewHash,
      expectedProposalHash: proposal.proposalHash,
      idempotencyKey: "approve-1",
    };
    const refused = await session.call("approveTokenCredit", approval);
    assert.equal(envelopeOf(refused).error, "self_approval");
    assert.equal(await balance(session), "0");
    return approval;
  });
  await as("support", (_, tools) => {
    assert.ok(tools.includes("getUserTokenWallet") && !tools.includes("approveTokenCredit"));
  });
  await as("owner-b", async (session) => {
    const approved = outputOf(await session.call("approveTokenCredit", approval));
    const { status, approverAccountId } = approved.adjustment as Json;
    assert.deepEqual([status, approverAccountId], ["executed", "owner-b"]);
    assert.equal(await balance(session), "9007199254740993");
  });
}

async function feedbackFollowsItsFlag(as: As): Promise<void> {
  const feedback = (tools: string[]) => tools.filter((name) => name.includes("Feedback"));
  await as("owner-a", async (session, tools) => {
    assert.deepEqual(feedback(tools), []);
    outputOf(await session.call("enableFeatureFlag", FEEDBACK));
  });
  await as("owner-a", (_, tools) => {
    assert.deepEqual(feedback(tools).sort(), [
      "getFeedbackBugHealth",
      "getFeedbackFreshness",
      "getFeedbackGameReconstruction",
      "getFeedbackSatisfaction",
      "listFeedbackAlerts",
      "listFeedbackStructuredEntries",
    ]);
  });
}

function testWithHost(name: string, scenario: (origin: string) => Promise<void>): void {
  void test(name, { timeout: 300_000 }, async (context) => {
    await scenario(await started(context, "example-host"));
  });
}

for (const client of CLIENTS) {
  testWithHost(`${client.name}: a credit needs a second owner`, (origin) =>
    creditNeedsTwoOwners(callers(client, origin)),
  );
  testWithHost(`${client.name}: feedback is hidden while its flag is off`, (origin) =>
    feedbackFollowsItsFlag(callers(client, origin)),
  );
}

testWithHost("inspector: --strict passes the admin tools, feedback included", async (origin) => {
  const tools = await inSession(typescriptV1, launch(origin, "owner-a"), async (session) => {
    outputOf(await session.call("enableFeatureFlag", FEEDBACK));
    return strictlyListed(launch(origin, "owner-a"), "legacy");
  });
  assert.ok(tools.includes("proposeTokenCredit") && tools.includes("listFeedbackAlerts"));
});
