// Compiles only if the types generated from `schemas/openapi.json` say what the contract does.

import type { components, operations, paths } from "../build/admin-api.js";

type Schemas = components["schemas"];
type Propose = paths["/api/mcp/economy/adjustments/token-credits"]["post"];
type Credit = Propose["requestBody"]["content"]["application/json"];
type Proposed = Propose["responses"][200]["content"]["application/json"];
type History = operations["getFeatureFlagHistory"]["parameters"];

export const credit: Credit = {
  targetAccountId: "account-1",
  targetWalletKind: "personal",
  amountTokenSubunits: "5000",
  reasonCode: "goodwill",
  ticketReference: "T-1",
  idempotencyKey: "propose-1",
};

export function approvalOf({ adjustment }: Proposed): Schemas["ApproveTokenCreditInput"] {
  return {
    adjustmentId: adjustment.adjustmentId,
    expectedPreviewHash: adjustment.previewHash,
    expectedProposalHash: adjustment.proposalHash,
    idempotencyKey: "approve-1",
  };
}

export const history: History = { path: { key: "beta" }, query: { days: 7 } };

// @ts-expect-error An amount travels as a string.
export const amountAsNumber: Credit = { ...credit, amountTokenSubunits: 5000 };

// @ts-expect-error Only a personal wallet can be credited.
export const otherWallet: Credit = { ...credit, targetWalletKind: "household" };

// @ts-expect-error An input has no other fields.
export const unknownField: Credit = { ...credit, approvedBy: "me" };

// @ts-expect-error The other fields are required.
export const incomplete: Credit = { targetAccountId: "account-1" };

// @ts-expect-error A path parameter is required.
export const noKey: History = { query: { days: 7 } };

// @ts-expect-error The statuses are a closed list.
export const status: Proposed["adjustment"]["status"] = "done";

// @ts-expect-error A wallet can only be read.
export const write: paths["/api/mcp/economy/users/{accountId}/wallet"]["post"] = {};
