### Token reporting.

mcpAdminContracts-action-getAdminTokenEconomyOverview-title = Get admin token economy overview
mcpAdminContracts-action-getAdminTokenEconomyOverview-description = Read the Token economy's totals: wallet counts, current balances and lifetime flows. Use this for any total, and never add up pages of wallets. Amounts are exact strings of subunits, 1,000 to a Token.
mcpAdminContracts-action-getAdminTokenEconomyOverview-note = One read of a projection, at a stated point in the ledger. The reply is private and must not be cached.

mcpAdminContracts-action-listAdminTokenWalletBalances-title = List admin token wallet balances
mcpAdminContracts-action-listAdminTokenWalletBalances-description = Page through Token wallets and their balances, the richest or the most recently changed first. Wallets and holders appear under aliases, which cannot be traced to an account.
mcpAdminContracts-action-listAdminTokenWalletBalances-note = A page holds at most 100 rows, and no raw identifier. The reply is private and must not be cached.

mcpAdminContracts-action-listAdminTokenActivity-title = List admin token activity
mcpAdminContracts-action-listAdminTokenActivity-description = Page through Token movements by kind, state and cause, under aliases that cannot be traced to an account. Give lookbackDays (30 by default) or both timestamps, never both kinds, for at most 365 days.
mcpAdminContracts-action-listAdminTokenActivity-note = A page holds at most 100 rows, and no raw identifier. The reply is private and must not be cached.

mcpAdminContracts-action-getAdminTokenTrends-title = Get admin token trends
mcpAdminContracts-action-getAdminTokenTrends-description = Read Token movements by day or hour, with unusual spikes marked. Give lookbackDays (30 by default) or both timestamps, never both kinds, for at most 365 days, or 31 by the hour. A point with fewer than 5 subjects has no figures, which does not mean zero.
mcpAdminContracts-action-getAdminTokenTrends-note = A spike is judged against the median and MAD of 28 earlier windows, and is advice only. The reply is private and must not be cached.
