### The discovery surface as a whole.

mcpAdminContracts-manifest-description = Lets a signed-in administrator's agent find and call the admin operations that this host offers.
mcpAdminContracts-manifest-descriptionForModel = Administer this system within a fixed contract. Read the context to learn who you act for, the actions list to choose an operation, and the schema to fill it in. Being listed is not permission: the host checks scopes, capabilities and flags on every call. Change one resource at a time, and confirm a change with its verification read.
mcpAdminContracts-manifest-authInstructions = Sign in with an administrator's account and send the access token as a bearer token. Ask for a further scope only when an operation that you need lists it.
mcpAdminContracts-extensionRules-note = Within version 1, operations, optional inputs and output fields may be added, and none is removed or renamed. Ignore output fields that you do not know, and read discovery again before you change anything.
