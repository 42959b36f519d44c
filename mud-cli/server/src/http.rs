//! As much of HTTP as it takes to answer one request and hang up.

/// The most that a request's head may hold.
const MAX_HEAD: usize = 16 << 10;

pub struct RequestHead<'a> {
    pub path: &'a str,
    #[cfg_attr(not(feature = "web"), expect(dead_code))]
    headers: Vec<httparse::Header<'a>>,
    is_head: bool,
}

impl<'a> RequestHead<'a> {
    /// The request that the bytes start with and its length, `None` if there is more to come, or a refusal to send.
    pub fn parse(bytes: &'a [u8]) -> Result<Option<(Self, usize)>, Vec<u8>> {
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        let length = match request.parse(bytes) {
            Ok(httparse::Status::Complete(length)) => length,
            Ok(httparse::Status::Partial) if bytes.len() <= MAX_HEAD => return Ok(None),
            Ok(_) | Err(httparse::Error::TooManyHeaders) => {
                return Err(refusal("431 Request Header Fields Too Large"));
            }
            Err(_) => return Err(refusal("400 Bad Request")),
        };
        let Some(method @ ("GET" | "HEAD")) = request.method else {
            return Err(refusal("501 Not Implemented"));
        };
        let path = request.path.and_then(|path| path.split('?').next()).unwrap_or_default();
        Ok(Some((Self { path, headers: request.headers.to_vec(), is_head: method == "HEAD" }, length)))
    }

    /// The last header of this name, which is the one that a proxy added.
    #[cfg(feature = "web")]
    pub fn header(&self, name: &str) -> Option<&'a str> {
        self.headers(name).next_back()
    }

    /// Every header of this name, in order.
    #[cfg(feature = "web")]
    pub fn headers(&self, name: &str) -> impl DoubleEndedIterator<Item = &'a str> {
        let named = self.headers.iter().filter(move |header| header.name.eq_ignore_ascii_case(name));
        // A proxy adds to the end of what a client has sent, which may be any bytes.
        named.map(|header| header.value.utf8_chunks().last().map_or("", |chunk| chunk.valid()))
    }

    pub fn answer(&self, content_type: &str, body: &str) -> Vec<u8> {
        let mut answer = response("200 OK", content_type, body);
        answer.truncate(answer.len() - if self.is_head { body.len() } else { 0 });
        answer
    }
}

pub fn refusal(status: &str) -> Vec<u8> {
    response(status, "text/plain", &format!("{status}\n"))
}

fn response(status: &str, content_type: &str, body: &str) -> Vec<u8> {
    format!(
        "HTTP/1.1 {status}\r\nContent-Type: {content_type}; charset=utf-8\r\nContent-Length: {}\r\n\
         Content-Security-Policy: default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'\r\n\
         X-Content-Type-Options: nosniff\r\nCache-Control: no-cache\r\nConnection: close\r\n\r\n{body}",
        body.len()
    )
    .into()
}
