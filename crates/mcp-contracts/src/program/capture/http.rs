//! The requests of rmcp's streamable HTTP transport, with each reply shown to the recorder.

use std::{collections::HashMap, io, sync::Arc};

use anyhow::{Context, Result, anyhow, bail};
use futures_util::{StreamExt, TryStreamExt, stream::BoxStream};
use reqwest::{
    Method, RequestBuilder, Response, StatusCode,
    header::{ACCEPT, CONTENT_TYPE, HeaderName, HeaderValue, LOCATION},
};
use rmcp::{
    model::{ClientJsonRpcMessage, JsonRpcMessage},
    transport::{
        StreamableHttpClientTransport,
        common::http_header::{
            EVENT_STREAM_MIME_TYPE, HEADER_LAST_EVENT_ID, HEADER_SESSION_ID, JSON_MIME_TYPE,
        },
        streamable_http_client::{
            SseError, StreamableHttpClient, StreamableHttpClientTransportConfig,
            StreamableHttpError, StreamableHttpPostResponse,
        },
    },
};
use sse_stream::{Sse, SseStream};

use super::{
    endpoint::Endpoint,
    recorder::{Recorder, quote},
};

type Headers = HashMap<HeaderName, HeaderValue>;
type Events = BoxStream<'static, Result<Sse, SseError>>;
type Outcome<T> = Result<T, StreamableHttpError<io::Error>>;

pub(super) fn transport(
    endpoint: &Endpoint,
    recorder: &Recorder,
) -> Result<StreamableHttpClientTransport<Http>> {
    let http = Http {
        client: endpoint.client()?,
        recorder: recorder.clone(),
    };
    let mut config = StreamableHttpClientTransportConfig::with_uri(endpoint.url.as_str());
    // Pages of two sessions need not make one list.
    config.reinit_on_expired_session = false;
    Ok(StreamableHttpClientTransport::with_client(http, config))
}

#[derive(Clone)]
pub(super) struct Http {
    client: reqwest::Client,
    recorder: Recorder,
}

impl Http {
    fn request(
        &self,
        method: Method,
        uri: &str,
        session: Option<Arc<str>>,
        headers: Headers,
    ) -> RequestBuilder {
        let request = self
            .client
            .request(method, uri)
            .headers(headers.into_iter().collect());
        let request = request.header(
            ACCEPT,
            format!("{JSON_MIME_TYPE}, {EVENT_STREAM_MIME_TYPE}"),
        );
        session.into_iter().fold(request, |request, id| {
            request.header(HEADER_SESSION_ID, &*id)
        })
    }

    /// The response, if it is a success.
    async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let response = request.send().await.map_err(reqwest::Error::without_url)?;
        let status = response.status();
        if status.is_redirection() {
            let target = header(&response, LOCATION.as_str()).unwrap_or_default();
            let target = target.split(['?', '#']).next().unwrap_or_default();
            bail!(
                "the server redirects to {} (HTTP {status}), and no redirect is followed",
                quote(target)
            );
        }
        if [StatusCode::UNAUTHORIZED, StatusCode::FORBIDDEN].contains(&status) {
            bail!("the server answered HTTP {status}; --header-env sends credentials");
        }
        if !status.is_success() {
            self.recorder.record().was_refused |= status.is_client_error();
            bail!(
                "the server answered HTTP {status}: {}",
                quote(&self.body(response).await.unwrap_or_default())
            );
        }
        Ok(response)
    }

    async fn body(&self, mut response: Response) -> Result<String> {
        let mut body = Vec::new();
        while let Some(chunk) = response
            .chunk()
            .await
            .map_err(reqwest::Error::without_url)?
        {
            self.recorder.count(chunk.len())?;
            body.extend(chunk);
        }
        String::from_utf8(body)
            .ok()
            .context("the server sent what is not UTF-8")
    }

    fn events(&self, response: Response) -> Events {
        let (counting, reading) = (self.clone(), self.clone());
        let chunks = response.bytes_stream().map(move |chunk| {
            let chunk = chunk.map_err(|error| io::Error::other(error.without_url()))?;
            counting.noted(counting.recorder.count(chunk.len()).map(|()| chunk))
        });
        let events = SseStream::from_bytes_stream(chunks).inspect_ok(move |event| {
            let is_message = event
                .event
                .as_deref()
                .is_none_or(|name| ["", "message"].contains(&name));
            if let Some(data) = event
                .data
                .as_deref()
                .filter(|data| is_message && !data.trim().is_empty())
            {
                let _ = reading.noted(reading.recorder.read(data));
            }
        });
        events.boxed()
    }

    async fn post(
        &self,
        request: RequestBuilder,
        message: ClientJsonRpcMessage,
    ) -> Result<StreamableHttpPostResponse> {
        let request = request
            .header(CONTENT_TYPE, JSON_MIME_TYPE)
            .body(serde_json::to_vec(&message)?);
        let response = self.send(request).await?;
        if !matches!(message, JsonRpcMessage::Request(_)) {
            return Ok(StreamableHttpPostResponse::Accepted);
        }
        let session = header(&response, HEADER_SESSION_ID);
        let media_type = header(&response, CONTENT_TYPE.as_str()).unwrap_or_default();
        if media_type
            .to_ascii_lowercase()
            .starts_with(EVENT_STREAM_MIME_TYPE)
        {
            return Ok(StreamableHttpPostResponse::Sse(
                self.events(response),
                session,
            ));
        }
        let reply = self.recorder.read(&self.body(response).await?)?;
        Ok(StreamableHttpPostResponse::Json(
            reply.ok_or(anyhow!("the server sent no reply"))?,
            session,
        ))
    }

    /// Keeps an error's cause for the report, and gives rmcp a plain one.
    fn noted<T>(&self, result: Result<T>) -> io::Result<T> {
        result.map_err(|fault| {
            self.recorder.fail(fault);
            io::Error::other("the request failed")
        })
    }
}

fn header(response: &Response, name: &str) -> Option<String> {
    Some(response.headers().get(name)?.to_str().ok()?.into())
}

impl StreamableHttpClient for Http {
    type Error = io::Error;

    async fn post_message(
        &self,
        uri: Arc<str>,
        message: ClientJsonRpcMessage,
        session: Option<Arc<str>>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<StreamableHttpPostResponse> {
        let request = self.request(Method::POST, &uri, session, headers);
        Ok(self.noted(self.post(request, message).await)?)
    }

    async fn delete_session(
        &self,
        uri: Arc<str>,
        session: Arc<str>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<()> {
        let _ = self
            .request(Method::DELETE, &uri, Some(session), headers)
            .send()
            .await;
        Ok(())
    }

    /// Only to resume a reply: a listing needs no stream of notices.
    async fn get_stream(
        &self,
        uri: Arc<str>,
        session: Option<Arc<str>>,
        last_event: Option<String>,
        _: Option<String>,
        headers: Headers,
    ) -> Outcome<Events> {
        let last_event = last_event.ok_or(StreamableHttpError::ServerDoesNotSupportSse)?;
        let request = self
            .request(Method::GET, &uri, session, headers)
            .header(HEADER_LAST_EVENT_ID, last_event);
        Ok(self.events(self.noted(self.send(request).await)?))
    }
}
