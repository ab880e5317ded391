# Checks every change. A tag such as v0.2.0 also publishes the release's files and the browser edition.
name: Check and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: rust:1.95-bookworm
      # The headset's tests give their runtime namespaces of its own.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup component add rustfmt clippy
      - run: .ci/run

  build:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    # The Linux files run wherever glibc is as new as this system's.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: target/dist

  publish:
    needs: [check, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.page.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
      - run: unzip -q dist/*-web.zip && mv ocularium-*-web page
      - uses: actions/upload-pages-artifact@v3
        with:
          path: page
      - id: page
        uses: actions/deploy-pages@v4
