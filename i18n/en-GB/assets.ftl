### Assets.

## Catalog

mcpAdminContracts-action-searchAssetCatalog-title = Search asset catalog
mcpAdminContracts-action-searchAssetCatalog-description = Find 3D assets that are already reviewed and published, by a few words about the object. Search here before you request or make a new one.
mcpAdminContracts-action-searchAssetCatalog-note = Reads promoted records only, and never looks in an outside library.

mcpAdminContracts-action-getAssetManifest-title = Get asset manifest
mcpAdminContracts-action-getAssetManifest-description = Read what a runtime needs to load one published asset: its version, its manifest's address and whether it must be credited.
mcpAdminContracts-action-getAssetManifest-note = Returns promoted addresses only, never the address of the original source.

mcpAdminContracts-action-requestAsset-title = Request asset
mcpAdminContracts-action-requestAsset-description = Ask for an object that a catalog search did not find. This queues a job and returns its id; the asset is not available yet.
mcpAdminContracts-action-requestAsset-note = The request waits for sourcing and review, and nothing is fetched during the call.

## Sources

mcpAdminContracts-action-searchAssetSources-title = Search asset sources
mcpAdminContracts-action-searchAssetSources-description = Find candidate models in the approved outside libraries, with the licence status of each. A candidate must be staged, processed and reviewed before use.
mcpAdminContracts-action-searchAssetSources-note = Covers the four tier-0 libraries, and returns no download address.

mcpAdminContracts-action-stageAssetSource-title = Stage asset source
mcpAdminContracts-action-stageAssetSource-description = Bring one candidate from an outside library into the pipeline as a job. This does not approve its licence or publish it.
mcpAdminContracts-action-stageAssetSource-note = Staging comes before the licence review.

## Pipeline

mcpAdminContracts-action-createAssetJob-title = Create asset job
mcpAdminContracts-action-createAssetJob-description = Open a pipeline job that will import, generate or rework one asset. The returned job id is what later steps take.
mcpAdminContracts-action-createAssetJob-note = The usual order is to create, attach a source, process, render, review and promote.

mcpAdminContracts-action-uploadAssetSource-title = Upload asset source
mcpAdminContracts-action-uploadAssetSource-description = Attach a source file to an asset job, by the address at which it is already stored. The call carries no file content.

mcpAdminContracts-action-processAssetJob-title = Process asset job
mcpAdminContracts-action-processAssetJob-description = Start turning a job's source into a runtime asset: validation, conversion, levels of detail and packaging. Read the job's status to follow it.
mcpAdminContracts-action-processAssetJob-note = Only the listed processing steps can be asked for.

mcpAdminContracts-action-getAssetJobStatus-title = Get asset job status
mcpAdminContracts-action-getAssetJobStatus-description = Read one asset job's state, its planned steps and the evidence gathered so far.

## Review

mcpAdminContracts-action-renderAssetReview-title = Render asset review
mcpAdminContracts-action-renderAssetReview-description = Render the pictures that a reviewer needs of a processed asset, such as its sides, wireframe and scale.
mcpAdminContracts-action-renderAssetReview-note = The pictures become the job's evidence, which promotion requires.

mcpAdminContracts-action-reviewAssetCandidate-title = Review asset candidate
mcpAdminContracts-action-reviewAssetCandidate-description = Record a verdict on a job's asset after looking at its evidence: approved, rejected or needs-changes, with reasons. Approval alone does not publish it.

mcpAdminContracts-action-promoteAsset-title = Promote asset
mcpAdminContracts-action-promoteAsset-description = Publish an approved job's asset to a runtime channel, where it is loaded from then on. The job needs a manifest, a review report, screenshots, approval and an eligible licence.
mcpAdminContracts-action-promoteAsset-note = The host refuses a job that lacks any of its evidence.
mcpAdminContracts-verification-promoteAsset-description = Look in the audit log, under the job's id, for the promotion.

mcpAdminContracts-action-rollbackAsset-title = Rollback asset
mcpAdminContracts-action-rollbackAsset-description = Return a runtime channel to an earlier published version of one asset. It needs a destructive-confirmation token.
mcpAdminContracts-verification-rollbackAsset-description = Look in the audit log, under the asset's id, for the rollback.
