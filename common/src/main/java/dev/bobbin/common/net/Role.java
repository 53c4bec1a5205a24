package dev.bobbin.common.net;

/** Who is calling. It decides which protocol follows the handshake. */
public enum Role {
    EXECUTOR,
    BLOCK_READER,
    APPLICATION_MASTER,
    DRIVER,
    ATTACHED_CLIENT
}
