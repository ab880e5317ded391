@echo off
rem Keeps the kiosk running. docs/staff.md says how to start it at sign-in.
:again
"%~dp0ocularium.exe" --kiosk --site "%~dp0site\site.toml"
timeout /t 2 /nobreak >nul
goto again
