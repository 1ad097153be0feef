### Token finance, for owners only.

mcpAdminContracts-action-getUserTokenWallet-title = Get user token wallet
mcpAdminContracts-action-getUserTokenWallet-description = Read one account's personal Token wallet: what is available and held, and its lifetime credits and reversals. Amounts are exact strings of subunits, 1,000 to a Token. Owners only.
mcpAdminContracts-action-getUserTokenWallet-note = The server picks the personal wallet from the account id; a caller cannot name a wallet.

mcpAdminContracts-action-listUserTokenActivity-title = List user token activity
mcpAdminContracts-action-listUserTokenActivity-description = Page through the movements in one account's personal Token wallet, such as to check a complaint before proposing a credit. Owners only.

mcpAdminContracts-action-listTokenAdjustments-title = List token adjustments
mcpAdminContracts-action-listTokenAdjustments-description = Page through proposed Token credits and reversals, by account or state. Ask for the pending ones to see what awaits a second owner. Owners only.

mcpAdminContracts-action-proposeTokenCredit-title = Propose token credit
mcpAdminContracts-action-proposeTokenCredit-description = Propose adding Tokens to one account's personal wallet. Nothing moves until a different owner approves. Give the amount in subunits, as a string: "5000" is 5 Tokens. Owners only.
mcpAdminContracts-action-proposeTokenCredit-note = The proposal is bound to its preview and proposal hashes. The server stores only fingerprints of the idempotency key and the ticket reference.

mcpAdminContracts-action-approveTokenCredit-title = Approve token credit
mcpAdminContracts-action-approveTokenCredit-description = Approve a pending Token credit or reversal that another owner proposed, which moves the Tokens. You cannot approve your own. Quote both hashes of the proposal that you reviewed.
mcpAdminContracts-action-approveTokenCredit-note = The host refuses the proposer, and any hash that does not match the stored proposal.

mcpAdminContracts-action-rejectTokenCredit-title = Reject token credit
mcpAdminContracts-action-rejectTokenCredit-description = Reject a pending Token credit or reversal, with a reason code and both of its hashes. No Tokens move, and the proposal stays on record.

mcpAdminContracts-action-reverseTokenCredit-title = Reverse token credit
mcpAdminContracts-action-reverseTokenCredit-description = Propose undoing an executed Token credit. This makes a new proposal, which a different owner must approve. Owners only.
mcpAdminContracts-action-reverseTokenCredit-note = A reversal is a new compensating transaction; the original credit is never edited or deleted.

mcpAdminContracts-verification-tokenAdjustment-description = Find the proposal among the adjustments by its id, and check its status. Only an executed one has moved Tokens.
