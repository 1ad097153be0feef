//! The least that HTTP can cost: a bare connection that is kept open.

use std::{
    io::{BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
};

use anyhow::{Context, Result};

use crate::stand_in::read_head;

pub(crate) struct Direct(BufReader<TcpStream>);

impl Direct {
    pub(crate) fn connect(address: SocketAddr) -> Result<Self> {
        let connection = TcpStream::connect(address)?;
        connection.set_nodelay(true)?;
        Ok(Self(BufReader::new(connection)))
    }

    pub(crate) fn send(&mut self, path: &str) -> Result<()> {
        let request = format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n");
        Ok(self.0.get_mut().write_all(request.as_bytes())?)
    }

    pub(crate) fn receive(&mut self) -> Result<Vec<u8>> {
        let head = read_head(&mut self.0)?;
        let (_, length) = head.split_once("Content-Length:").context("no length")?;
        let mut body = vec![0; length.trim().parse()?];
        self.0.read_exact(&mut body)?;
        Ok(body)
    }

    pub(crate) fn get(&mut self, path: &str) -> Result<Vec<u8>> {
        self.send(path)?;
        self.receive()
    }
}
