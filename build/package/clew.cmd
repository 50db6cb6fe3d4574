@echo off
rem The `clew` command of the packaged app, on Windows.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Clew.exe" "%~dp0..\app.asar\out\main\cli.js" %*
