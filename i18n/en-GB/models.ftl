### The model tools. A tool's description must equal the one in its declaration.

mcpAdminContracts-action-listModelSearchRankers-title = List model search rankers
mcpAdminContracts-action-listModelSearchRankers-description = List the engines that score 3D models against a request, with whether each is ready and the highest assurance it can give. Needed only to choose a rankerId; without one, a search uses the default.
mcpAdminContracts-verification-listModelSearchRankers-description = The result is its own confirmation: name a ranker only if it is listed as ready.

mcpAdminContracts-action-searchModelCatalog-title = Search the model catalog
mcpAdminContracts-action-searchModelCatalog-description = Search the published 3D models, changing nothing. Returns up to 5 matches, and may picture one in four images. If none fits, call resolve_model_request. A named ranker that is unknown or not ready gives the status unavailable, never another ranker.
mcpAdminContracts-verification-searchModelCatalog-description = The result is its own confirmation. Check rankerSelection.status before you take an empty list to mean that nothing matches.

mcpAdminContracts-action-resolveModelRequest-title = Request a model
mcpAdminContracts-action-resolveModelRequest-description = Open a job that gets a 3D model from the catalog, the user's own file, an outside provider or a generator; a source whose flag is off is not used. Poll get_model_resolution until it awaits confirmation or ends. To only look, use search_model_catalog. A file and its rights attestation come together or not at all.
mcpAdminContracts-verification-resolveModelRequest-description = Call get_model_resolution with the returned resolutionId. The model is ready only when the state is completed.

mcpAdminContracts-action-getModelResolution-title = Check a model request
mcpAdminContracts-action-getModelResolution-description = Read the state of a model job that you opened. When it is awaiting-confirmation, show the user the four images (front, left, top, isometric), then call confirm_model_candidate or retry_model_resolution. When it is completed, finalAssetRef names the model.
mcpAdminContracts-verification-getModelResolution-description = The result is its own confirmation. Call again until the job awaits confirmation or has ended.

mcpAdminContracts-action-confirmModelCandidate-title = Accept the offered model
mcpAdminContracts-action-confirmModelCandidate-description = Accept the model that your job offers, after the user has seen its four views. Quote the review's confirmation token and the four views' hashes. A low-assurance model also needs semanticRiskAccepted to be true, so ask the user first.
mcpAdminContracts-verification-confirmModelCandidate-description = Call get_model_resolution until the state is completed, and read finalAssetRef.

mcpAdminContracts-action-retryModelResolution-title = Refine a model request
mcpAdminContracts-action-retryModelResolution-description = Answer the follow-up questions of your model job and try again, leaving out any candidates that the user turned down. Each retry raises the request's revision, which stops at 3. It may reach outside providers or a generator.
mcpAdminContracts-verification-retryModelResolution-description = Call get_model_resolution, and check that requestRevision has risen.

mcpAdminContracts-action-cancelModelResolution-title = Cancel a model request
mcpAdminContracts-action-cancelModelResolution-description = Stop an unfinished model job that you opened. To ask for a different model within the same job, use retry_model_resolution instead.
mcpAdminContracts-verification-cancelModelResolution-description = Call get_model_resolution, and check that the state is cancelled.

mcpAdminContracts-action-rebuildModelCatalogIndex-title = Rebuild the model search index
mcpAdminContracts-action-rebuildModelCatalogIndex-description = Rebuild, backfill or repair the search index of the 3D model catalog. This is upkeep for operators, and no step in finding or requesting a model. It may return before the work is done.
mcpAdminContracts-verification-rebuildModelCatalogIndex-description = Read the result's state, and find the rebuild in the admin audit log.

## Resource templates

mcpAdminContracts-resource-modelResolution-title = Model job
mcpAdminContracts-resource-modelResolution-description = The current state of a model job. Only the user who opened it can read it.

mcpAdminContracts-resource-modelCandidateManifest-title = Candidate manifest
mcpAdminContracts-resource-modelCandidateManifest-description = The manifest of a model that a job offers. Only the user who opened the job can read it.

mcpAdminContracts-resource-modelConfirmationOriginal-title = Full-size view of a candidate
mcpAdminContracts-resource-modelConfirmationOriginal-description = One 1024 px PNG of a model that your job offers, for when the 512 px preview is too small. viewKind is front, left, top or isometric.

mcpAdminContracts-resource-modelCatalogConfirmationOriginal-title = Full-size view of a catalog model
mcpAdminContracts-resource-modelCatalogConfirmationOriginal-description = One 1024 px PNG of a published model. viewKind is front, left, top or isometric. Give an exact version: never latest, another alias or a wildcard.

mcpAdminContracts-resource-modelCatalogManifest-title = Catalog model manifest
mcpAdminContracts-resource-modelCatalogManifest-description = The manifest with which a runtime loads a published model. Give an exact version: never latest, another alias or a wildcard.
