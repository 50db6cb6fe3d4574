@echo off
rem The `clew` command of the packaged app, on Windows.
setlocal
set ELECTRON_RUN_AS_NODE=1
set FLAG=
if "%~1"=="serve" set FLAG=--max-semi-space-size=4
"%~dp0..\..\Clew.exe" %FLAG% "%~dp0..\app.asar\out\main\cli.cjs" %*
